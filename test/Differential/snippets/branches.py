"""Branches that become selects, selects that do not stay so, and short loops."""

REWRITES = {
    "if-convert": ["both ways"],
    "guess-selects": ["select made"],
    "blend-constants": ["constants blended"],
    "short-loops": ["short loop", "long runs"],
}


def _choices(generator, depth):
    """Short ways that meet again. Past the page's end, an access would fault."""
    rng = generator.rng
    if depth == 0:
        return rng.choice(
            [
                generator.computation(),
                f"State[X % 16] = {generator.value(0)};",
                "if (Far < PageSize) Y += Bytes[Far];",
                "if (Far < PageSize) Bytes[Far] = X;",
                f"if ({generator.condition()} && Y % 8 == 0) break;",
            ]
        )
    first, second = (f"{generator.value(1)} < Limits[{n}]" for n in (depth, depth + 3))
    test = rng.choice([first, first, f"{first} && {second}", f"{first} || {second}"])
    one, other = (_choices(generator, rng.randrange(depth)) for _ in range(2))
    return f"if ({test}) {{\n{one}\n}}" + rng.choice(["", f" else {{\n{other}\n}}"])


def short_ways(generator):
    choices = [_choices(generator, depth) for depth in (0, 1, 1, 2, 2, 3)]
    body = f"""char *Bytes = Page;
        uint32_t Limits[7];
        for (uint32_t &Limit : Limits) Limit = draw();
        for (uint32_t Step = X % 5; Step; --Step) {{
        size_t Far = draw() % (2 * PageSize);
        {" ".join(choices)}
        }}
        return X + Y;"""
    return "", body


def tree_search(generator):
    step = generator.rng.choice(["Best = Left ? Node : Best;", "Y += Left ? 3 : X;"])
    return (
        "struct @Node { @Node *Child[4]; uint32_t *Key; } @[16];",
        f"""for (int I = 0; I < 16; ++I)
        @[I] = {{{{@ + draw() % 16, 0, 0, @ + draw() % 16}}, State + I}};
        State[Y % 16] = draw();
        @Node *Node = @, *Best = @;
        for (uint32_t Step = Y % 50; Step; --Step) {{
        bool Left = X < *Node->Key;
        {step}
        Node = Node->Child[Left ? 0 : 3];
        }}
        return Y + (Node - @) * 16 + (Best - @);""",
    )


def real_constants(generator):
    kind = generator.rng.choice(["float", "double"])
    numbers = ["0.5", "-0.5", "-0.0", "0.0", "3e30", "INFINITY", "NAN"]
    one, other = (f"{kind}({n})" for n in generator.rng.sample(numbers, 2))
    return (
        "",
        f"""volatile {kind} Chosen = X < Y ? {one} : {other};
        {kind} Copy = Chosen;
        return digest(&Copy, sizeof(Copy));""",
    )


def short_loops(generator):
    """The arrays often overlap, and a few runs are long."""
    statements = ["To[I] += From[I] ^ X", "Y += From[I] * To[I]", "To[I] = ~From[I]"]
    loops = [
        f"""{{
        size_t Size = draw() % 64 ? 1 + draw() % {usual} : draw() % 70;
        char *To = place(Size), *From = place(Size);
        for (size_t I = 0; I < Size; ++I) {generator.rng.choice(statements)};
        }}"""
        for usual in (4, 20)
    ]
    return "", "\n".join(loops) + "return Y;"


SHAPES = [short_ways] * 3 + [tree_search, real_constants, short_loops]
