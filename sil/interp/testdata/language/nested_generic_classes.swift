protocol Drawable { func draw() }; class V: Drawable { weak var sup: V?; var subs: [V] = [] { didSet { subs.forEach { $0.sup = self } } }; func draw() { print(subs.count) }; subscript<T>(k: T) -> String { "\(k)" }; static func make<T: V>(_ t: T.Type) -> String { "\(t)" } }
extension Drawable where Self: V { func twice() { draw(); draw() } }
let v = V(); v.subs.append(V()); v.twice(); print(v[1.5], V.make(V.self), v.subs[0].sup === v)
class LL<T> { final class N { var v: T; var next: N?; weak var prev: N?; init(_ v: T) { self.v = v } }; var head: N?; var tail: N?; func push(_ v: T) { let n = N(v); n.prev = tail; tail?.next = n; tail = n; if head == nil { head = n } } }
extension LL: Sequence { func makeIterator() -> It { It(n: head) }; struct It: IteratorProtocol { var n: N?; mutating func next() -> T? { defer { n = n?.next }; return n?.v } } }
extension LL: CustomStringConvertible where T: CustomStringConvertible { var description: String { map { $0.description }.joined(separator: "->") } }
let l = LL<Int>(); (1...3).forEach(l.push); print(l, l.max()!, Array(l.dropFirst()), l.reversed(), Array(zip(l, l)).count, LL<V>())
