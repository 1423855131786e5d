unsigned rare(unsigned State) { return State + 7; }
