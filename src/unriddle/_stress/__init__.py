"""Find an input on which someone's program is wrong, and make it small. No puzzle is known here.

In the caller's process:

    building    compile a source file; `samples` finds a problem's inputs and answers
    hunt        try inputs, confirm a failure, shrink it; `stress` is the hunt on any problem
    trial       what a run did wrong, and when two runs fail alike
    sources     what a program's source says about where its input comes from
    reduction   shrink a stress test's input: by a generator's `choices`, and by `cutting` it along
                its `shape`, within its `constraints`; `shrinking` has the loops that all share
    report      word the findings; `saving` keeps the input

In each of the `workers`, which alone start programs:

    workspace   the worker's folder, with its `scratch` copy of the user's
    program     a command, and how the input reaches it
    process     run it within limits and `capture` its output; `interaction` runs two in dialogue
    problem     judge one input: generate, validate, run, and `compare` or call the `checker`
    steering    run a Python `generator` with its random choices recorded or dictated
"""
