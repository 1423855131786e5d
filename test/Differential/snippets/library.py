"""Kernels that call the system's libraries."""

REWRITES = {
    "fast-paths": [
        "copies",
        "fills",
        "comparison of a few",
        "comparison of the",
        "search",
        "remainder",
        "rounding",
        "division by 64",
        "class",
        "case",
        "writing",
        "equality",
        "scan",
        "step",
        "input from",
        "input of a word",
        "input of a number",
        "output to",
        "output of",
        "parsing",
        "facet",
    ],
}


def fill(generator):
    limit = generator.rng.choice([19, 70])
    return (
        "",
        f"""size_t Size = draw() % {limit};
        memset(place(Size), X % 7 * 41, Size);
        return strncmp(place(Size), place(Size), Size) > 0;""",
    )


def rounding(generator):
    pick = generator.rng.choice
    how, suffix = pick(["floor", "ceil", "round", "trunc"]), pick(["", "f"])
    return (
        "",
        f"""double Near = int(X % 4001 - 2000) / 8.0;
        double Whole = {how}{suffix}(Y % 2 ? Near : Numbers[X % 20]);
        Y += int({how}(Near * 3)) + {pick(["lround", "lrint"])}{suffix}(Near);
        return std::isnan(Whole) ? Y : Y + digest(&Whole, sizeof(Whole));""",
    )


def wide_division(generator):
    kind = generator.rng.choice(["__int128_t", "__uint128_t"])
    return (
        "",
        f"""{kind} A = __uint128_t(Random) * X << Y % 40;
        {kind} B = __uint128_t(Random >> X % 60 | 2) << Y % 8;
        {kind} Results[2] = {{A % B}};
        if ({generator.condition()}) Results[1] = A / B;
        return digest(Results, sizeof(Results));""",
    )


def characters(generator):
    test = generator.rng.choice(["isalpha", "isspace", "ispunct", "isxdigit"])
    change = generator.rng.choice(["tolower", "toupper"])
    return (
        "#include <cctype>",
        f"""for (; X; X >>= 8) Y = {test}(X % 256) ? Y * 3 : Y + {change}(X % 256);
        return Y;""",
    )


def numbers(generator):
    form = generator.rng.choice(["%.3f", "%.12f", "%g"])
    return (
        "",
        f"""char Text[40], *End;
        snprintf(Text, sizeof(Text), "{form}", int(X) / (Y % 999 + 1.));
        double Number = strtod(Text, &End);
        return digest(&Number, sizeof(Number)) + atoi(Text) + (End - Text);""",
    )


def strings(generator):
    find = generator.rng.choice(["first_of", "first_not_of", "last_of", "last_not_of"])
    return (
        "std::string @[4];",
        f"""std::string &S = @[X % 4];
        size_t Size = draw() % 20;
        if ({generator.condition()}) S.assign(place(Size), Size);
        else if (Y % 2) S = @[Y / 2 % 4];
        else S.append(Size % 4, ')');
        Y += S.find_{find}("R)", Size) + (S == "))");
        return Y + digest(S.c_str(), S.size() + 1) + S.capacity();""",
    )


def tree(generator):
    return (
        "#include <set>\nstd::set<uint32_t> @;",
        f"""X %= {generator.rng.choice([4, 60])};
        if (!@.erase(X)) @.insert(X);
        auto At = @.lower_bound(Y % 64);
        for (auto I = At; I != @.end(); ++I) Y = Y * 3 + *I;
        while (At != @.begin()) Y = Y * 5 + *--At;
        return Y;""",
    )


def streams(generator):
    return (
        "#include <sstream>\nstd::stringstream @;",
        f"""if (X % 20 == 0) @.clear(), @.str("");
        @.width(Y % 8 ? 0 : 5);
        size_t Size = draw() % 9;
        @.write(place(Size), Size).put(Y) << " and " << int(X) / 9 << ' ';
        std::string Word;
        if ({generator.condition()}) @ >> Word;
        if (int N = 0; X % 2 && !(@ >> N, Y += N, @)) @.clear();
        Y += @.get();
        Y += std::use_facet<std::ctype<char>>(@.getloc()).toupper(@.peek());
        return Y + digest(Word.data(), Word.size()) + @.rdstate();""",
    )


SHAPES = [fill, rounding, wide_division, characters, strings, tree, streams]
SHAPES += [numbers]
