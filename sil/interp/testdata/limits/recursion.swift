func down(_ n: Int) -> Int { n < 0 ? 0 : down(n + 1) + 1 }
print(down(0))
