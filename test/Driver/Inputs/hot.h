// A loop that makes its function, and so its file, hot.
#define BE_HOT() for (volatile int Round = 0; Round < 20000; Round = Round + 1)
