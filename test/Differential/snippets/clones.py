"""Loops that are cloned for newer CPUs, whose results must keep every bit."""

REWRITES = {"cpu-clones": ["clone for x86-64-v3", "clone for x86-64-v4"]}
OPTIONS = ["-llvm-pgo-clone-all"]


def _arrays(kind, statement, pragma=""):
    helper = f"""__attribute__((noinline))
        {kind} @({kind} *A, const {kind} *B, unsigned Size, {kind} K) {{
        {kind} Sum = 0;
        {pragma}
        for (unsigned I = 0; I < Size; ++I) {statement};
        return Sum;
        }}"""
    body = f"""{kind} A[80], B[80];
        for (int I = 0; I < 80; ++I) A[I] = draw() % 201 / 1.7, B[I] = X % (I + 9) / .9;
        A[79] = @(A, B, Y % 79, X % 99 / 3.1);
        return digest(A, sizeof(A));"""
    return helper, body


def real_loop(generator):
    statements = [
        "A[I] = A[I] * K + B[I]",
        "A[I] = std::floor(A[I] * K) - B[I] * B[I]",
        "A[I] = A[I] > K ? A[I] / (B[I] + 1) : K * B[I] + 1",
        "Sum += A[I] * B[I]",
    ]
    rng = generator.rng
    return _arrays(rng.choice(["float", "double"]), rng.choice(statements))


def reordered_sum(_):
    pragma = "#pragma clang loop vectorize(enable) interleave_count(1)"
    return _arrays("float", "Sum += A[I] / (B[I] + K + 1)", pragma)


def whole_loop(generator):
    statements = [
        "A[I] = A[I] * K + (B[I] >> A[I] % 8)",
        "Sum += __builtin_popcount(A[I] ^ K) + __builtin_clz(B[I] | 1)",
        "if (B[I] > K) A[I] -= B[I]",
    ]
    rng = generator.rng
    return _arrays(f"uint{rng.choice([8, 16, 32, 64])}_t", rng.choice(statements))


SHAPES = [real_loop, real_loop, reordered_sum, whole_loop]
