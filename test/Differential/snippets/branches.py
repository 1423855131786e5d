"""Selects that become branches, and short loops."""

REWRITES = {
    "guess-selects": ["select made"],
    "short-loops": ["short loop", "long runs"],
}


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


SHAPES = [tree_search, short_loops]
