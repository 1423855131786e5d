# Each of these lines makes functions that no pass may change.
s/ !prof !90//
s/!prof !90/!prof !91/
s/!prof !90/optsize &/
s/!prof !90/minsize &/
s/!prof !90/optnone noinline &/
s/!prof !90/presplitcoroutine &/
