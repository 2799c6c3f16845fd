"""Find an input on which someone's program is wrong, and make it small. No puzzle is known here.

In the caller's process:

    hunt        try inputs, confirm a failure, shrink it; `duel` is the hunt against a reference
    trial       what a run did wrong, and when two runs fail alike
    answers     find numbered answers among whatever else is printed; `watch` says when to stop
    sources     what a program's source says about where its input comes from
    choices     shrink a Python generator's random choices; `cutting` cuts text, `shrinking` lists
    report      word the findings

In each of the `workers`, which alone start programs:

    program     a command, and how the input reaches it; `scratch` copies its folder
    process     run it within limits, and leave nothing running
    referee     one round of a duel: generate, validate, run both, and `compare`
    steering    run a Python generator with its random choices recorded or dictated
"""
