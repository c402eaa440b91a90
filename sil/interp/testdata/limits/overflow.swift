func next(_ n: Int8) -> Int8 { n + 1 }
print(next(127))
