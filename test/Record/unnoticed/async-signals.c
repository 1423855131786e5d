// Signals that arrive during a burst are all delivered, and their handlers see
// the program's own addresses. That goes for a SIGSEGV that is sent, too.
//
// RUN: %compile %s -o %t -no-pie
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
extern char __executable_start[], etext[];
static volatile int Handled;
static pthread_t Main;

static void onSignal(int Signal, siginfo_t *Info, void *Context) {
  char *At = (char *)((ucontext_t *)Context)->uc_mcontext.gregs[REG_RIP];
  assert(At >= __executable_start && At < etext);
  work(100);
  ++Handled;
}

static void *send(void *Unused) {
  while (Handled < 0)
    usleep(100);
  for (int I = 0; I != 400; ++I) {
    pthread_kill(Main, I & 1 ? SIGSEGV : SIGUSR1);
    do
      usleep(50);
    while (Handled == I);
  }
  usleep(1000);
  Handled = 1000;
  return NULL;
}

int main(void) {
  handle(SIGUSR1, onSignal, 0);
  handle(SIGSEGV, onSignal, 0);
  Main = pthread_self();
  Handled = -1;
  pthread_t Thread;
  pthread_create(&Thread, NULL, send, NULL);
  unsigned Expected = work(1000);
  for (Handled = 0; Handled != 1000;)
    assert(work(1000) == Expected);
}
