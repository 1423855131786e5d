"""Code for the passes that act only under a sample profile."""

REWRITES = {
    "unsampled-paths": ["paths opened"],
    "loop-probes": ["probes dropped"],
}
KINDS = {**dict.fromkeys(REWRITES, ["line", "probe"]), "loop-probes": ["probe"]}


def branching_loop(generator):
    return (
        "uint32_t @[64];",
        f"""for (unsigned I = 0; I < 32 + Y % 32; ++I)
        if ((@[I] ^ X) % 4) @[I] += {generator.value(1)} + I;
        return digest(@, sizeof(@));""",
    )


SHAPES = [branching_loop]
