"""Switches that go to one target through many values, as on classes of characters."""


def character_classes(generator):
    rng = generator.rng
    kind = rng.choice(["int8_t", "uint8_t", "int", "int64_t"])
    values = rng.sample(range(63), 12)
    usual, rare = values[:8], values[8:]
    labels = rng.choice(["".join(f"case {n}: " for n in usual), "default: "])
    others = "".join(
        f"case {n}: {generator.effect()} At += {step}; break;\n"
        for step, n in enumerate(rare, 1)
    )
    return (
        "",
        f"""static const {kind} Usual[] = {{{", ".join(map(str, usual))}}};
        volatile {kind} Classes[40];
        for (auto &Class : Classes)
        Class = draw() % 8 ? Usual[draw() % 8] : int(draw() % 150) - 10;
        for (unsigned At = 0; At < 40; ++At)
        switch (Classes[At]) {{
        {others}
        {labels}State[At % 16] += X;
        }}
        return X + Y;""",
    )


SHAPES = [character_classes]
