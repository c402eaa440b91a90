func down(_ n: Int) -> Int { [n, 1].sorted { down($0 + $1) < 0 }[0] }
print(down(0))
