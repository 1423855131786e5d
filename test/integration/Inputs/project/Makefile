PGO_TARGETS = app library.so
PGO_OBJECTS = app.o archive.o library.o
PGO_TRAIN = ./app '$(ROUNDS)' > "out put"
include llvm-pgo.mk

CC = clang
CFLAGS = -O2 -fPIC -Werror -MD
ROUNDS = 100

app: app.o archive.a library.so
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,-rpath,'$$ORIGIN'
archive.a: archive.o
	$(AR) rcs $@ $^
library.so: library.o
	$(CC) $(LDFLAGS) -shared -o $@ $^

-include $(wildcard *.d)
