func grow<T>(_ x: T, _ n: Int) { if n >= 0 { grow([x], n + 1) } }
grow(0, 0)
