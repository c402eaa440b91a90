extension Double { var km: Double { self * 1000 }; var ft: Double { self / 3.28084 } }
extension Int {
    enum Kind { case negative, zero, positive }
    var kind: Kind { switch self { case 0: .zero; case let x where x > 0: .positive; default: .negative } }
    func times(_ f: () -> Void) { for _ in 0..<self { f() } }
    mutating func square() { self *= self }
    subscript(digit: Int) -> Int { var base = 1; for _ in 0..<digit { base *= 10 }; return self / base % 10 }
}
extension Collection where Element: Equatable { func allEqual() -> Bool { for e in self where e != first { return false }; return true } }
extension String { var shout: String { uppercased() + "!" } }
extension Sequence where Element: Numeric { func sum() -> Element { reduce(0, +) } }
extension Optional { func or(_ w: Wrapped) -> Wrapped { self ?? w } }
var n = 3; n.square(); 2.times { print("tick") }
print(42.km + 3.ft, n, 7463[2], [3, 0, -1].map { $0.kind }, [1, 1].allEqual(), "ab".allEqual(), "a".shout, (1...4).sum(), Int?.none.or(4))
