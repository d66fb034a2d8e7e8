// The main file of a precompiled header, which holds only forced includes.
