struct V: Equatable, CustomStringConvertible { var x = 0.0, y = 0.0; var description: String { "<\(x), \(y)>" } }
prefix operator +++
infix operator <+>: AdditionPrecedence
extension V {
    static func + (a: V, b: V) -> V { V(x: a.x + b.x, y: a.y + b.y) }
    static prefix func - (a: V) -> V { V(x: -a.x, y: -a.y) }
    static func += (a: inout V, b: V) { a = a + b }
    static prefix func +++ (a: inout V) -> V { a += a; return a }
    static func <+> (a: V, b: V) -> Double { a.x * b.x + a.y * b.y }
}
var v = V(x: 1, y: 2); print(+++v, -v, v <+> v, v != V(), [v])
let bits: UInt8 = 0b0000_1111
print(~bits, bits << 2, bits ^ 0xff, UInt8.max &+ 1, Int8.min &- 1)
let colour: UInt32 = 0xCC6699; print((colour & 0xFF0000) >> 16, String(colour, radix: 2), -9 % 4, 7 / 2, 7.0 / 2)
