"""Writes random C++ programs that have no undefined behaviour.

A program is a list of kernels, each of a shape that one of the passes rewrites or
must leave alone. Within its shape, a kernel's control flow and effects are random.
All code computes on the unsigned variables X and Y.
"""

import functools
import pathlib

import snippets

_PRELUDE = pathlib.Path(__file__).parent / "Inputs" / "prelude.inc"


class Generator:
    def __init__(self, rng):
        self.rng = rng

    def value(self, depth=2):
        if depth == 0:
            constant = f"{self.rng.randrange(1, 999)}u"
            return self.rng.choice(["X", "X", "Y", "State[X % 16]", constant])
        left, right = self.value(depth - 1), self.value(self.rng.randrange(depth))
        forms = [f"({left} {operator} {right})" for operator in "+-*^"]
        return self.rng.choice(forms + [f"({left} >> {right} % 8)"])

    def condition(self):
        modulus = self.rng.randint(2, 5)
        return f"(X + {self.value(1)} * 6) / 8 % {modulus} != 0"

    def computation(self):
        return f"{self.rng.choice('XY')} += {self.value()};"

    def effect(self):
        return self.rng.choice(
            [
                f"State[Y % 16] += {self.value()};",
                f"Effects = Effects * 3 + {self.value(1)};",
                "Y ^= draw();",
                f"__atomic_fetch_add(State + X % 16, {self.value(1)}, 0);",
            ]
        )

    def work(self, count):
        return "\n".join(
            f"{self.computation()} {self.effect()}" for _ in range(count)
        )

    def cases(self, labels, endings):
        def case(label):
            body = self.work(1) if self.rng.random() < 0.9 else ""
            return f"case {label}: {body}\n{self.rng.choice(endings)}"

        return "\n".join(map(case, labels)) + f"\ndefault: {self.work(1)}"

    def dispatch(self, endings):
        """An interpreter's loop."""
        labels = self.rng.sample(range(60), 48)
        kind = self.rng.choice(["int8_t", "uint8_t", "int", "uint64_t"])
        return f"""for (int Step = 0; Step < 12; ++Step) {{
            switch ({kind}(draw() % 66 - 3)) {{
            {self.cases(labels, ["break;"] * 6 + ["continue;", ""] + endings)}
            }}
            Y += Step;
            }}"""

    # Each shape returns what its kernel needs, and the kernel's body. In both, @
    # stands for a name that is the kernel's own.

    def recursion(self, extra=""):
        again = "Y += @(X + Y, Y, Depth - 1);"
        calls = [again, f"if ({self.condition()})\n{again}"][: self.rng.randint(1, 2)]
        helper = f"""uint32_t @(uint32_t X, uint32_t Y, int Depth) {{
            if (Depth == 0) return {self.value()};
            volatile uint32_t Kept = X;
            {extra}
            if (Y % 97 == 0) throw X;
            {self.work(1).join(calls)}
            {self.work(1)}
            return Y * Kept;
            }}"""
        return helper, "return @(X, Y, draw() % 5) + 1;"

    def recursion_with_label(self):
        return self.recursion('asm volatile("@_label:");')

    def recursion_with_frames(self):
        helper, body = self.recursion(
            """@Frames[Depth] = __builtin_frame_address(0);
            Y += @Frames[Depth] == @Frames[Depth + 1];"""
        )
        clear = "memset(@Frames, 0, sizeof(@Frames));\n"
        return "void *@Frames[8];\n" + helper, clear + body

    def threaded_code(self):
        helper = f"""uintptr_t @(uint32_t X, uint32_t Y, void *Target) {{
            if (!Target) return uintptr_t(X % 2 ? &&Odd : &&Even);
            goto *Target;
            Odd: {self.work(3)}
            Even: {self.work(3)}
            return X + Y;
            }}"""
        return helper, "return @(X, Y, (void *)@(X, Y, nullptr));"

    def skewed_switch(self):
        labels = self.rng.sample(range(-4, 12), 9)
        kind = self.rng.choice(["int8_t", "int", "int64_t"])
        hot = f"X % 2 ? {labels[0]} : {labels[4]}"
        return (
            "",
            f"""volatile {kind} Code = draw() % 5 ? {hot} : draw() % 18 - 5;
            switch (Code) {{
            {self.cases(labels, ["break;", "break;", "return X;", ""])}
            }}
            return X + Y;""",
        )

    def interpreter(self):
        return "", self.dispatch(["if (X % 50 == 0) return Y; break;"]) + "return X;"

    def coroutine(self):
        helper = f"""Generator @(uint32_t X, uint32_t Y) {{
            {self.dispatch(["co_yield X; break;"])}
            }}"""
        return (
            helper,
            """auto Handle = @(X, Y).Handle;
            for (Handle.resume(); !Handle.done(); Handle.resume())
            Y = Y * 3 + Handle.promise().Value;
            Handle.destroy();
            return Y;""",
        )

    def _sized(self, code):
        limit = self.rng.choice([19, 40])
        return "", f"size_t Size = draw() % {limit};\nchar *At = place(Size);\n{code}"

    def copy(self):
        return self._sized(
            """char Aside[40];
            memcpy(Aside, At, Size);
            memmove(At, place(Size), Size);
            *place(1) = X;
            return digest(Aside, Size);"""
        )

    def comparison(self):
        relation = self.rng.choice(["<", ">", "==", ">="])
        return self._sized(f"return memcmp(At, place(Size), Size) {relation} 0;")

    def search(self):
        return self._sized(
            """char *End = At + Size;
            for (char *From = At; From < End; ++From) {
            From = (char *)memchr(From, X % 8 * 41 + (X & 256), End - From);
            if (!From) break;
            Y = Y * 5 + (From - At);
            }
            // With a match, the size may reach beyond the object.
            if (Size) Y += (char *)memchr(At, End[-1], Size + 100) - At;
            return Y;"""
        )

    def remainder(self):
        left = self.rng.choice(["Numbers[X % 20]", "X % 3 ? X : Numbers[X % 20]"])
        return (
            "",
            f"""double Rest = fmod({left}, Numbers[draw() % 20]);
            return std::isnan(Rest) ? 1 : digest(&Rest, sizeof(Rest));""",
        )

    def append(self):
        _, body = self._sized(
            f"""if (X % {self.rng.randint(2, 6)} == 0 || @.size() > 200)
            std::string().swap(@);
            @.append(At, Size);
            if (Y % 8 == 0) @.append(@.data(), @.size() / 2);
            return digest(@.c_str(), @.size() + 1) + @.capacity();"""
        )
        return "std::string @;", body

    def program(self, coroutines):
        shapes = [self.recursion, self.skewed_switch] * 3
        shapes += [self.recursion_with_label, self.recursion_with_frames]
        shapes += [self.threaded_code, self.interpreter, self.copy, self.comparison]
        shapes += [self.search, self.remainder, self.append]
        shapes += [self.coroutine] * coroutines
        shapes += [
            functools.update_wrapper(functools.partial(shape, self), shape)
            for shape in snippets.SHAPES
        ]
        self.rng.shuffle(shapes)
        parts, calls = [_PRELUDE.read_text()], []
        for number, shape in enumerate(shapes):
            name = f"{shape.__name__}{number}"
            helper, body = shape()
            kernel = f"uint32_t {name}(uint32_t X) {{\nuint32_t Y = draw();\n{body}\n}}"
            parts.append(f"{helper}\n{kernel}".replace("@", f"{name}_own"))
            calls.append(f'exercise("{name}", {name}, Favourite);')
        parts += ["int main(int, char **Argv) {", "auto Favourite = start(Argv[1]);"]
        return "\n".join(parts + calls + ["}\n"])
