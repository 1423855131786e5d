"""Code for the passes that act only under a sample profile."""

REWRITES = {
    "unsampled-paths": ["paths opened"],
    "restore-counts": ["counts restored"],
    "early-promotion": ["indirect call"],
    "loop-probes": ["probes dropped"],
}
KINDS = {**dict.fromkeys(REWRITES, ["line", "probe"]), "loop-probes": ["probe"]}


def indirect_call(generator):
    helpers = "".join(
        f"static uint32_t @{name}(uint32_t X, uint32_t Y) "
        f"{{ {generator.work(1)} return X + Y; }}\n"
        for name in ("First", "Second")
    )
    return (
        helpers,
        f"""auto *volatile Chosen = @First;
        if ({generator.condition()}) Chosen = @Second;
        return Chosen(X, Y) + 1;""",
    )


def branching_loop(generator):
    return (
        "uint32_t @[64];",
        f"""for (unsigned I = 0; I < 32 + Y % 32; ++I)
        if ((@[I] ^ X) % 4) @[I] += {generator.value(1)} + I;
        return digest(@, sizeof(@));""",
    )


SHAPES = [indirect_call, branching_loop]
