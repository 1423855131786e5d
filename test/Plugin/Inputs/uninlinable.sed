# Each of these lines keeps inline-recursion from a function @f. Its caller
# is @caller, and it has a block %slow.

# The program says so.
/^define.*@f(/s/!prof/noinline &/
/= call.*@f(/s/$/ noinline/

# Another definition may take its place.
/^define.*@f(/s/dso_local/weak &/
/^define.*@f(/s/dso_local//

# Its labels have addresses.
$a@label = global ptr blockaddress(@f, %slow)

# Its calls are more than calls.
/^define.*@f(/s/!prof/convergent &/
/^define.*@f(/s/!prof/noduplicate &/
/^define.*@f(/s/!prof/returns_twice &/
/^define.*@f(/s/!prof/presplitcoroutine &/
/= call.*@f(/s/$/ [ "deopt"() ]/
/= call.*@f(/s/call/notail &/

# Something hooks its entry.
/^define.*@f(/s/!prof/"patchable-function-entry"="5" &/
/^define.*@f(/s/!prof/"instrument-function-entry-inlined"="mcount" &/
/^define.*@f(/s/!prof/"function-instrument"="xray-always" &/
/^define.*@f(/s/!prof/"fentry-call"="true" &/

# The caller's frame would grow too much, or has a limit.
s/alloca i32/alloca [4096 x i8]/
s/alloca i32/&, i32 %n/
s/!prof !90/"warn-stack-size"="64" &/

# It tells frames or threads apart.
/%local = /a%x = call ptr @llvm.returnaddress(i32 0)
/%local = /a%x = call ptr @llvm.frameaddress(i32 0)
/%local = /a%x = call ptr @llvm.addressofreturnaddress()
/%local = /a%x = call ptr @llvm.threadlocal.address(ptr @per_thread)

# It has code that must exist only once.
/%local = /acall void asm sideeffect "named_label:", ""()
/%local = /acall i32 @other(i32 0) noduplicate
/%local = /acall i32 @other(i32 0) returns_twice
/^ *store.*%local/acallbr void asm "", "!i"() to label %on [label %slow]\non:
