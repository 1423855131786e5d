# Profile-guided optimization with llvm-pgo, for Meson 0.58 or later. Copy this
# file into a directory of its own, and enter that before any target or
# subproject is defined:
#
#   project('app', 'c')
#   subdir('llvm-pgo')
#   app = executable('app', 'app.c').full_path()
#   run_target('pgo-train',
#              command: [pgo_train, '--', app, files('typical.txt')])
#
# "ninja pgo-train" writes the profile, and every build from then on uses it.
# These may be set before subdir():
#
#   pgo_mode      'cs' (default), 'instr', 'autofdo', 'csspgo' or 'off'
#   pgo_lto       'thin' (default), 'full' or 'off'
#   pgo_profile   a profile to check in, relative to the project's root
#   pgo_language  'c' (default), or 'cpp' for a project without C

pgo_train = disabler()
if meson.is_subproject() or get_option('optimization') in ['0', 'g']
  subdir_done()
endif
pgo_tool = find_program('llvm-pgo', required: false)
if not pgo_tool.found()
  warning('building without a profile: llvm-pgo is not in PATH')
  subdir_done()
endif

# Ninja knows the stamp by its path in the build directory.
pgo_dir = meson.current_build_dir().replace(meson.global_build_root() + '/', '')
pgo_recipe = [
  pgo_tool, 'recipe',
  '--source-dir=' + meson.global_source_root(),
  '--binary-dir=' + meson.global_build_root(),
  '--dir=' + pgo_dir,
  '--mode=' + get_variable('pgo_mode', 'cs'),
  '--lto=' + get_variable('pgo_lto', 'thin'),
]
if is_variable('pgo_profile')
  pgo_recipe += '--profile=' + (meson.project_source_root() / pgo_profile)
endif
foreach pgo_word : meson.get_compiler(get_variable('pgo_language', 'c')).cmd_array()
  pgo_recipe += '--compiler=' + pgo_word
endforeach

custom_target('pgo-flags', output: 'flags.stamp',
              command: [pgo_recipe, '--action=plan'],
              build_by_default: true, build_always_stale: true)
# This puts llvm-pgo in front of the compiler, and has objects wait for the stamp.
meson.add_postconf_script(pgo_recipe, '--action=attach')

pgo_train = [pgo_recipe, '--action=train',
             '--build=' + find_program('ninja').full_path()]
