"""How an answer was written. Nothing here runs the student's code.

`parsing` reads a file within bounds, and `names` and `arguments` see through the ways of spelling a
call. `patterns` matches code with wildcards, `providers` finds where a name gets its value, `uses`
what a piece of code relies on and `sections` which task it answers. `zooming` offers all of that to
the teacher.
"""
