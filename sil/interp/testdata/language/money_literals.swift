struct Money: ExpressibleByIntegerLiteral, ExpressibleByStringLiteral, AdditiveArithmetic, CustomDebugStringConvertible { var cents: Int
    init(integerLiteral n: Int) { cents = n * 100 }
    init(stringLiteral s: String) { cents = Int(s) ?? 0 }
    static func + (a: Money, b: Money) -> Money { var m = a; m.cents += b.cents; return m }
    static func - (a: Money, b: Money) -> Money { var m = a; m.cents -= b.cents; return m }
    var debugDescription: String { "\(cents)c" } }
var m: Money = 3; m += "25"; print(m, [m, .zero], "\(m)")
struct Bag: ExpressibleByArrayLiteral { var n: Int; init(arrayLiteral xs: String...) { n = xs.count }; func callAsFunction(_ k: Int) -> Int { n * k } }
let b: Bag = ["a", "b"]; print(b(4))
extension String.StringInterpolation { mutating func appendInterpolation(twice s: String) { appendLiteral(s + s) } }
print("\(twice: "ab")", #function, #line)
@dynamicMemberLookup struct Echo { subscript(dynamicMember m: String) -> String { m } }; print(Echo().hello)
