"""Selects that become branches."""

REWRITES = {"guess-selects": ["select made"]}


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


SHAPES = [tree_search]
