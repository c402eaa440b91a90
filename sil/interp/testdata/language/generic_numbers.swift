struct Celsius: Comparable, Hashable { var d: Double; static func < (a: Self, b: Self) -> Bool { a.d < b.d } }
print(max(Celsius(d: 1), Celsius(d: 2)), (Celsius(d: 0)...Celsius(d: 5)).contains(Celsius(d: 3)), [Celsius(d: 2), Celsius(d: 1)].min()!)
func add<T: AdditiveArithmetic>(_ xs: [T]) -> T { var t = T.zero; for x in xs { t += x }; return t }
func conv<T: BinaryInteger>(_ x: T) -> String { "\(Int(x) + 1) \(Double(x)) \(x.isMultiple(of: 2)) \(x > 3) \(T(5)) \(x * x) \(x.magnitude)" }
func fl<T: BinaryFloatingPoint>(_ x: T) -> T { x * 2.5 + T(3) - x.squareRoot() + abs(-x) }
func wrap<T: FixedWidthInteger>(_ x: T) -> T { x &+ T.max &* 2 }
func desc<T: CustomStringConvertible>(_ x: T) -> String { x.description }
func hs<T: Hashable>(_ xs: [T]) -> Int { var d: [T: Bool] = [:]; for x in xs { d[x] = true }; return d.count }
func rng<T: Strideable>(_ a: T, _ b: T) -> T.Stride { a.distance(to: b) }
func seq<S: Sequence>(_ s: S) -> [S.Element] { var it = s.makeIterator(); var o: [S.Element] = []; while let x = it.next() { o.append(x) }; return o }
func last<C: BidirectionalCollection>(_ c: C) -> C.Element { c[c.index(before: c.endIndex)] }
func app<C: RangeReplaceableCollection>(_ c: C) -> C { var r = C(); for x in c { r.append(x); r.append(x) }; return r }
func mut<C: MutableCollection>(_ c: inout C) { c[c.startIndex] = c[c.index(after: c.startIndex)] }
print(add([1, 2]), add([0.5])); print(conv(4), conv(UInt8(7))); print(fl(4.0), fl(Float(1))); print(wrap(UInt8(3)), desc(1), desc([1]), desc("s"))
print(hs([1, 1]), hs(["a", "b"]), hs([[1], [1]]), hs([Int?.none, 1]), rng(1, 4), seq("ab"), seq(1...2), seq(["k": 1])); print(last("xy"), app([1]), app("ab")); var z = [1, 2]; mut(&z); print(z)
protocol Id: Identifiable {}; struct U: Id { let id: Int }; final class V: Id {}; let v = V(); print(U(id: 1).id, v.id == v.id)
