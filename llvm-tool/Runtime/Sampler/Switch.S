//===- Switch.S - Moving between the program and the sampler --------------===//
//
// Switch.h describes each function.
//
//===----------------------------------------------------------------------===//

#include <sys/syscall.h>

// Offsets in Scratch.
#define SPILL 0
#define SECOND_SPILL 8
#define SAMPLER_STACK 32

// Offsets in gregset_t.
#define RAX 104
#define RCX 112
#define RSP 120
#define FLAGS 136

// What an instruction in the cache can change: CF, PF, AF, ZF, SF, DF and OF.
#define CHANGING_FLAGS 0xcd5

.macro function name
  .globl \name
  .hidden \name
  .type \name, @function
\name:
.endm

// Applies \move to each register before %rax in gregset_t.
.macro for_each_register move
  .set offset, 0
  .irp name, r8, r9, r10, r11, r12, r13, r14, r15, rdi, rsi, rbp, rbx, rdx
    \move %\name, offset
    .set offset, offset + 8
  .endr
.endm

.macro load name, at
  mov \at(%rax), \name
.endm

.macro store name, at
  mov \name, \at(%rax)
.endm

  .text

function enterCache
  .irp name, rbp, rbx, r12, r13, r14, r15, rdx, rsi, rdi
    push %\name
  .endr
  mov ThreadScratch@gottpoff(%rip), %r8
  mov %rsp, %fs:SAMPLER_STACK(%r8)
  mov RCX(%rdi), %rax
  mov %rax, %fs:SPILL(%r8)
  mov RAX(%rdi), %rax
  mov %rax, %fs:SECOND_SPILL(%r8)
  mov %edx, %eax
  shr $32, %rdx
  xrstor64 (%rsi)
  mov %rdi, %rax
  pushq FLAGS(%rax)
  popfq
  for_each_register load
  mov RSP(%rax), %rsp
  jmp *%rcx

function leaveCache
  mov ThreadScratch@gottpoff(%rip), %rax
  mov %rsp, %rcx
  mov %fs:SAMPLER_STACK(%rax), %rsp
  pop %rax
  mov %rcx, RSP(%rax)
  for_each_register store
  pushfq
  pop %rcx
  cld
  xor FLAGS(%rax), %rcx
  and $CHANGING_FLAGS, %ecx
  xor %rcx, FLAGS(%rax)
  mov ThreadScratch@gottpoff(%rip), %r8
  mov %fs:SPILL(%r8), %rcx
  mov %rcx, RCX(%rax)
  mov %fs:SECOND_SPILL(%r8), %rcx
  mov %rcx, RAX(%rax)
  pop %rsi
  pop %rdx
  mov %edx, %eax
  shr $32, %rdx
  xsave64 (%rsi)
  vzeroupper
  .irp name, r15, r14, r13, r12, rbx, rbp
    pop %\name
  .endr
  ret

function copyCode
  mov %rdx, %rcx
function copyCodeFault
  rep movsb
  mov $1, %eax
  ret
function copyCodeFailed
  xor %eax, %eax
  ret

function jumpToHandler
  mov %r8, %rsp
  xor %eax, %eax
  jmp *%rcx

function resume
  mov %rdi, %rsp
// Unwinders know a signal frame by these very bytes.
function returnFromSignal
  mov $SYS_rt_sigreturn, %rax
  syscall

function runInClone
  mov %rsi, %r9
  xor %esi, %esi
  mov $SYS_clone, %eax
  syscall
  test %rax, %rax
  jz 1f
  ret
1:
  and $-16, %rsp
  mov %rdx, %rdi
  call *%r9
  xor %edi, %edi
  mov $SYS_exit, %eax
  syscall

  .section .note.GNU-stack, "", @progbits
