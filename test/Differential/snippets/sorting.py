"""Calls of std::sort, whose order of equal elements must stay."""

REWRITES = {"sort-partitions": ["elements compared"]}
# Under made-up samples, too little of the library is inlined to show the loops.
KINDS = {"sort-partitions": ["counter"]}


def sorting(generator):
    rng = generator.rng
    kind, shift = f"uint{rng.choice([16, 32, 64])}_t", rng.randint(6, 12)
    key = rng.choice(["{} >> %d" % shift, "State[{} % 16]"])
    return (
        "#include <algorithm>",
        f"""{kind} Items[200];
        size_t Size = Y % 200;
        for (size_t I = 0; I < Size; ++I) Items[I] = draw() % 65536;
        std::sort(Items, Items + Size, []({kind} A, {kind} B) {{
        return {key.format("A")} {rng.choice("<>")} {key.format("B")};
        }});
        return digest(Items, Size * sizeof(*Items));""",
    )


SHAPES = [sorting]
