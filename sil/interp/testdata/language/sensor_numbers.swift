let small: Float = 0.1, wide = Double(small)
print(small, wide, small * 3, 1 / 3.0, 2.5e-5, 100_000_000_000_000_000.0, Int(-3.9), (2.567 * 100).rounded() / 100, Float.pi)
print(Int32.max, UInt16(2000) + UInt16(UInt8(1)), Int64(Int16.min), 0x1p4, 17.isMultiple(of: 3), 10.0 / 0, UInt(7) - 2, (5).leadingZeroBitCount)
func gcd<T: BinaryInteger>(_ a: T, _ b: T) -> T { b == 0 ? a : gcd(b, a % b) }
func clamp<T: Comparable>(_ x: T, to r: ClosedRange<T>) -> T { Swift.min(Swift.max(x, r.lowerBound), r.upperBound) }
print(gcd(84, 36), gcd(UInt8(200), 150), clamp("z", to: "a"..."m"), abs(-2.5), Double(7) / 2, Double.greatestFiniteMagnitude, MemoryLayout<Int32>.size)
