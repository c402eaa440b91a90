protocol P { func f() -> String; static var k: Int { get }; var v: Int { get set }; subscript(i: Int) -> Int { get set } }
protocol Q: AnyObject { func g() }
class Base<T> { var items: [T] = []; func add(_ t: T) { items.append(t) }; deinit { print("base", items) } }
class Mid<U>: Base<[U]>, Q { func g() { print("g", U.self) }; override func add(_ t: [U]) { super.add(t + t) } }
final class Leaf: Mid<String>, P { func f() -> String { "leaf" }; static let k = 4; var v = 1 { didSet { print("v", v) } }; subscript(i: Int) -> Int { get { v + i } set { v = newValue } } }
struct Weak<T: AnyObject> { weak var value: T? }
struct WQ { weak var q: (any Q)?; unowned let b: Leaf }
func run() { let l = Leaf(); l.add(["a"]); var p: P = l; p.v += 1; p[2] *= 3; print(type(of: p).k, p.f())
 let qs = [WQ(q: l, b: l), WQ(q: nil, b: l)]; var c = qs; c.append(c[0]); c.forEach { $0.q?.g() }; print(c[0])
 var ws = [Weak(value: l), Weak(value: Leaf())]; ws = ws.filter { $0.value != nil }; print(ws.count)
 let both: Base<[String]> & Q = l; both.g(); let any: Any = l; (any as? Q)?.g(); print(any is Base<[String]>, any is Base<Int>, (any as? P.Type) == nil, (Leaf.self as Any) is P.Type)
 let m = Leaf.f; print(m(l)()); let g = (l as Q).g; g(); let o: AnyObject = l; print(o === l, o is P) }
run()
