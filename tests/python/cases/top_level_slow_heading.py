# deserves: 5
def third(x=9**9**9):
    return x


def fourth(x: 9**9**9):
    return x


def first(x):
    return 2 * x


def second(x):
    return sorted(x)
