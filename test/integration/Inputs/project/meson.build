project('app', 'c', default_options: ['buildtype=release', 'werror=true'])
pgo_mode = 'cs'
pgo_profile = 'app.profile'
subdir('llvm-pgo')

app = executable('app', 'app.c', link_with: [
  static_library('archive', 'archive.c'),
  shared_library('library', 'library.c'),
]).full_path()
run_target('pgo-train', command: [pgo_train, '--binary=' + app,
  '--binary=liblibrary.so', '--', app, '100'])
