// Runs a JavaScript file in Duktape, with print() as its only host function.

#include "duktape.h"
#include <stdio.h>

static duk_ret_t print(duk_context *Context) {
  puts(duk_safe_to_string(Context, 0));
  return 0;
}

int main(int Argc, char **Argv) {
  static char Source[1 << 20];
  FILE *File = Argc == 2 ? fopen(Argv[1], "r") : NULL;
  if (!File) {
    fputs("usage: js <script>\n", stderr);
    return 2;
  }
  size_t Size = fread(Source, 1, sizeof(Source), File);
  fclose(File);

  duk_context *Context = duk_create_heap_default();
  duk_push_c_function(Context, print, 1);
  duk_put_global_string(Context, "print");
  int Failed = duk_peval_lstring(Context, Source, Size);
  if (Failed)
    fprintf(stderr, "%s\n", duk_safe_to_string(Context, -1));
  duk_destroy_heap(Context);
  return Failed != 0;
}
