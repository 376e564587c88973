# The figures of the compared methods.
