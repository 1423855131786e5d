// Blocking calls get no EINTR, and a thread that blocks or waits for every
// signal is sampled and gets none of ours.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <poll.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>

int main(void) {
  sigset_t All, None, Pending;
  sigfillset(&All);
  sigemptyset(&None);
  sigprocmask(SIG_SETMASK, &All, NULL);
  int Signals = signalfd(-1, &All, SFD_NONBLOCK), Poll = epoll_create(1);
  struct timespec Brief = {0, 1000};
  for (int I = 0; I != 400; ++I) {
    work(10000);
    assert(!ppoll(NULL, 0, &Brief, &None));
    work(10000);
    assert(sigtimedwait(&All, NULL, &Brief) == -1 && errno == EAGAIN);
    work(10000);
    assert(!nanosleep(&Brief, NULL));
    struct epoll_event Event;
    assert(!epoll_pwait(Poll, &Event, 1, I % 100 == 0, &None));
    struct signalfd_siginfo Info;
    assert(read(Signals, &Info, sizeof(Info)) == -1 && errno == EAGAIN);
    assert(!sigpending(&Pending) && sigisemptyset(&Pending));
  }
}
