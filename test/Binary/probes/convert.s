# A block probe moves to the start of its block, and a call probe to its call.
# BOLT prints the addresses of code without padding and with short jumps.

# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: clang -nostdlib -static -fuse-ld=lld -Wl,-Ttext=0x300000,-e,main %s -o app
# RUN: llvm-pgo probes app --print-pseudo-probes=all > ours
# RUN: llvm-bolt app -o /dev/null --print-pseudo-probes=all > theirs
# RUN: grep -E 'Address|GUID|Hash' theirs > expected
# RUN: grep -E 'Address|GUID|Hash' ours | diff expected -
# RUN: FileCheck %s < ours

# CHECK:      Address Conversion results:
# CHECK-NEXT: Address: 0x300000 FUNC: main Index: 1 Type: Block
# CHECK-NEXT: 0x300000 Probe is in main+0x0
# CHECK-NEXT: Address: 0x300002 FUNC: main Index: 2 Type: Block
# CHECK:      Address: 0x300004 FUNC: main Index: 4 Type: DirectCall
# CHECK-NEXT: Address: 0x300002 FUNC: leaf Index: 1 Type: Block Inlined: @ main:5
# CHECK:      Address: 0x30000d FUNC: main Index: 3 Type: Block

# The code in the output is unchanged, and its probes lie on its own blocks.
# RUN: llvm-pgo probes app -o out | count 0
# RUN: test -x out && llvm-objcopy -O binary app app.bin && llvm-objcopy -O binary out out.bin
# RUN: cmp app.bin out.bin
# RUN: llvm-pgo probes app --keep-layout --print-pseudo-probes=encoded_probes > kept
# RUN: llvm-pgo probes out | sed -n '/^Address/,$p' | diff kept -
# RUN: FileCheck %s --check-prefix=KEPT < kept

# KEPT:      Address: [[#0x300000]]
# KEPT-NEXT: main Index: 1
# KEPT-NEXT: Address: [[#0x300010]]
# KEPT-NEXT: main Index: 2
# KEPT-NEXT: leaf Index: 1
# KEPT-NEXT: Address: [[#0x300012]]
# KEPT-NEXT: main Index: 4
# KEPT-NEXT: Address: [[#0x30001f]]
# KEPT-NEXT: main Index: 3

        .globl  main
        .type   main, @function
main:   xorl    %ebx, %ebx
        .pseudoprobe 15822663052811949562 1 0 0 main
        .p2align 4
1:      incl    %ebx
        .pseudoprobe 15822663052811949562 2 0 0 main
        .pseudoprobe 15822663052811949562 4 2 0 main
        call    other
        .pseudoprobe 7 1 0 0 @ 15822663052811949562:5 main
        testl   %eax, %eax
        {disp32} jne 1b
        movl    %ebx, %eax
        .pseudoprobe 15822663052811949562 3 0 0 main
        ret
        .size   main, . - main

        .type   other, @function
other:  ret
        .size   other, . - other

        .section .pseudo_probe_desc, "", @progbits
        .quad   15822663052811949562, 100
        .byte   4
        .ascii  "main"
        .quad   7, 200
        .byte   4
        .ascii  "leaf"
