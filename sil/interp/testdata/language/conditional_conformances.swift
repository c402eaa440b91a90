struct Angle { private var r = 0.0; var deg: Double { @storageRestrictions(initializes: r) init(v) { r = v / 2 } get { r * 2 } set { r = newValue } }; init(d: Double) { deg = d } }; print(Angle(d: 4))
class Shape { var sides: Int { 0 }; var name = "s"; init() { print(describe()) }; func describe() -> String { "\(name) \(sides)" }; final func fin() {} }
class Sq: Shape { override var sides: Int { 4 }; override var name: String { willSet { print("w") } } }; let q = Sq(); q.name = "q"
protocol Copy { init(o: Self); func copy() -> Self }; extension Copy { func copy() -> Self { Self(o: self) } }
class K: Copy { init() {}; required init(o: K) { print("copy") } }; class K2: K {}; print(type(of: K2().copy()))
protocol Suf { associatedtype S: Suf where S.I == I; associatedtype I; func suf() -> S; var it: I { get } }
struct IS: Suf { var it: Int; func suf() -> GS<Int> { GS(it: it) } }; struct GS<T>: Suf { var it: T; func suf() -> GS { self } }
func two<T: Suf>(_ t: T) -> T.I { t.suf().suf().it }; print(two(IS(it: 3)))
protocol Txt { var t: String { get } }; extension Int: Txt { var t: String { "i\(self)" } }; extension Array: Txt where Element: Txt { var t: String { map { $0.t }.joined() } }; extension Optional: Txt { var t: String { "opt" } }
let xs: [Any] = [1, [2, 3], ["s"], Int?.none as Any]; print(xs.map { ($0 as? Txt)?.t ?? "-" }, xs.map { $0 is CustomStringConvertible }, xs.compactMap { $0 as? Int })
let d: [String: Any] = ["a": [1, "b"] as [Any]]; if let a = d["a"] as? [Any], let s = a[1] as? String { print(s, d) }
func eq(_ a: any Equatable, _ b: any Equatable) -> Bool { func go<T: Equatable>(_ a: T) -> Bool { a == b as? T }; return go(a) }; print(eq(1, 1), eq(1, "a"))
print(Txt.self, [Txt].self, (any Txt)?.self, ((Int) -> Void).self, [String: Int].self, String(describing: Sq.self), String(reflecting: Sq.self), type(of: Sq.self))
enum Planet: Int { case a = 1, b }; switch Planet(rawValue: 2) { case .a?: print(1); case .some(let p): print(p); case nil: print(0) }
let st: StaticString = "st"; print(st, "\u{24}" == "$", Array("héllo".utf8).count, 5 as Double, -5 / 2, Int(2.9), 0.1 + 0.2, 1e15, 1e16, 123456789.0 as Float, -0.0); for c in ("a" as Unicode.Scalar).value...99 { print(Character(Unicode.Scalar(c)!)) }
