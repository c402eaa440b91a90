struct P: Hashable, Comparable { var x: Int; static func < (a: P, b: P) -> Bool { a.x < b.x } }
struct Count: Sequence, IteratorProtocol { var n: Int; mutating func next() -> Int? { n -= 1; return n < 0 ? nil : n } }
struct Ring: RandomAccessCollection { var startIndex: Int { 0 }; var endIndex: Int { 3 }; subscript(i: Int) -> Int { i * 2 } }
enum K { case a(x: Int), b(Int), c(Int, y: String), d }
enum Er: Error { case bad(Int) }
func sum<T: Numeric>(_ xs: [T]) -> T { xs.reduce(0, +) }
func avg<T: BinaryInteger>(_ xs: [T]) -> Double { Double(xs.reduce(0, +)) / Double(xs.count) }
func half<T: FloatingPoint>(_ x: T) -> T { x / 2 }
func show<C: Collection>(_ c: C) { print(c.count, c.isEmpty, c[c.startIndex], c.first as Any); for x in c { print(x) }; var i = c.startIndex; while i != c.endIndex { i = c.index(after: i) } }
func arrays() {
var a = [3, 1, 2]; a += [4]; a.append(contentsOf: [5, 6]); a.insert(0, at: 0); a.sort(); a.sort(by: >); a.reverse()
print(a + [1], a[1...2], a[..<2], a[2...], a[...1], Array(a[1..<3]), a.prefix(2), a.suffix(2), a.dropFirst(), a.dropLast(2), a.indices)
a[1...2] = [9]; a.removeFirst(); print(a.popLast() as Any, a.firstIndex(of: 9) as Any, a.firstIndex { $0 > 3 } as Any, a.lastIndex(of: 9) as Any)
print(a.min()!, a.max()!, a.max(by: <)!, a.contains(3), a.allSatisfy { $0 > 0 }, a.first { $0 > 3 }!, a.last { $0 > 3 }!, a.compactMap { $0 > 3 ? $0 : nil }, a.flatMap { [$0, $0] })
a.removeAll { $0 == 9 }; a.forEach { print($0) }; for (i, x) in a.enumerated() { print(i, x) }; for (x, y) in zip(a, 1...) { print(x, y) }
print(a.reduce(into: [Int]()) { $0.append($1) }, Array(a.reversed()), a.sorted(), a == [1], a != [], a.starts(with: [3]), a.elementsEqual([1]), Array([[1], [2]].joined()), a.prefix { $0 < 4 }, a.drop { $0 < 4 })
a.reserveCapacity(10); a.insert(contentsOf: [7, 8], at: 1); a.removeSubrange(0..<1); a.replaceSubrange(0..<1, with: [1, 2]); a.removeLast(1); a.removeFirst(1); print(a, a.startIndex, a.endIndex, a.description, a.split(separator: 8), a.count { $0 > 1 })
for i in stride(from: 0, to: 10, by: 5) { print(i) }; for x in stride(from: 1.0, through: 0, by: -0.5) { print(x) }; for i in (1...3).reversed() { print(i) }
print((1...5).contains(3), (1..<5).count, (1...3).map { $0 }, 1...3, 1..<3, (0.5...1).contains(0.7), Array(repeating: "a", count: 2), [Int](), (1...6).filter { $0.isMultiple(of: 2) })
switch 5 { case ..<0: print("n"); case 0...3: print("s"); case 4...: print("l"); default: break }
let anys: [Any] = a; print(anys as? [Int] as Any, anys as! [Int]); show(a); show("hé"); show(Ring()); var it = a.makeIterator(); print(it.next() as Any)
print(Array(Count(n: 3)), Count(n: 3).map { $0 }, Ring().reversed().map { $0 }, Ring().last!, Count(n: 4).contains(2), Array(repeatElement(1, count: 2)))
}
func dicts() {
var d = ["a": 1]; d["b", default: 0] += 2; d["c"] = 3; d["c"] = nil; print(d.updateValue(5, forKey: "a") as Any, d.keys.sorted(), d.values.sorted(), d.isEmpty, d.count, d["z", default: 9])
for (k, v) in d.sorted(by: { $0.key < $1.key }) { print(k, v) }; var t = 0; for (_, v) in d { t += v }; for k in d.keys { t += k.count }; for v in d.values { t += v }; print(t)
print(d.mapValues { $0 * 2 }["a"]!, d.filter { $0.value > 2 }, d.map { $0.value }.sorted(), d == ["a": 1], [String](d.keys).count, d.keys.contains("a"), d.compactMapValues { $0 > 2 ? $0 : nil })
d.merge(["a": 1]) { $0 + $1 }; print(d.merging(["q": 1], uniquingKeysWith: +).count, Dictionary(grouping: [1, 2, 3], by: { $0 % 2 })[1]!, Dictionary(uniqueKeysWithValues: zip(["x"], [1])), [Int: Int]()); d.removeAll(); print(d)
}
func strings() {
var s = "Hello, wörld"; s.append("!"); s.append(Character("?")); s.append(contentsOf: "ab"); s.insert("x", at: s.startIndex); s.insert(contentsOf: "yz", at: s.index(before: s.endIndex)); s.remove(at: s.startIndex); s.removeLast(); s.removeFirst()
print(s, s.count, s.uppercased(), s.lowercased(), s.hasSuffix("a"), s.contains("l"), s.contains("ll"), String(s.reversed()), s.split(separator: " "), s.prefix(3), s.dropFirst(2), s.first!, s.last!, s.isEmpty)
let i = s.firstIndex(of: ",") ?? s.endIndex; print(s[..<i], String(s[i...]), s[s.index(after: s.startIndex)], s[s.index(s.startIndex, offsetBy: 2)], s.distance(from: s.startIndex, to: i), s.filter { $0 != "l" }, Array(s), s.map { String($0) }.joined(separator: "-"), ["a", "b"].joined())
for j in s.indices { print(s[j], terminator: "") }; for u in "é".utf8 { print(u) }; for u in "é".unicodeScalars { print(u.value, u) }; print("é".utf16.count); s.removeSubrange(i..<s.endIndex)
print(String(repeating: "ab", count: 2), String(12), String(1.5), String(describing: [1]), String(reflecting: "a"), String(255, radix: 16), Int("12") as Any, Int("ff", radix: 16) as Any, Double("1.5") as Any, String(true), String(["a", "b"] as [Character]), String(), s > "A", s <= "A", s != "x", s.prefix(1) == "e")
let c: Character = "a"; print(c.isLetter, c.isNumber, c.isUppercase, c.isWhitespace, c.asciiValue!, c.uppercased(), c.wholeNumberValue as Any, Character(UnicodeScalar(66)), String(c), c < "b", ("a"..."z").contains(c)); switch c { case "a", "e": print("v"); default: print("c") }; debugPrint("a\n\"", 1, K.d)
}
func numbers(_ n: Int, _ x: Double, _ u: UInt8) {
print(abs(-n), abs(x), min(n, 2), max(n, 2, 9), n.signum(), n.magnitude, n << 2, n >> 1, u &+ 250, ~u, u << 1, Int(u), UInt8(n), Int8(truncatingIfNeeded: 300 + n), UInt8(clamping: n * 100), UInt8(exactly: n) as Any, Int(x), Double(n), Float(x), Double(Float(x)), Int.max, UInt64.max, Int8.min, n.description, Double(u), UInt16(u) + 1, Int(exactly: x) as Any)
print(x.squareRoot(), x.rounded(), x.rounded(.down), x.truncatingRemainder(dividingBy: 2), Double.pi, Double.infinity, x.isNaN, 1e20, 1e-7, x.description, -x, n.quotientAndRemainder(dividingBy: 2), n.addingReportingOverflow(1), n.nonzeroBitCount, n % 2, x.magnitude, max(x, 1), n.advanced(by: 1), n.distance(to: 9))
print(sum([1, 2]), sum([1.5]), avg([1, 2]), half(x), (1, "a") < (1, "b"), (1, 2) == (1, 2), P(x: 1) >= P(x: 2), P(x: 1) != P(x: 2), K.a(x: 1), K.b(1), K.c(1, y: "a"), [K.d], P(x: 1).hashValue == P(x: 1).hashValue)
var a = 1, b = 2; swap(&a, &b); var f = true; f.toggle(); let o: Int? = n; print(a, f, o.map { $0 + 1 } as Any, o.flatMap { $0 } ?? 0, o == 3, o != nil, type(of: o), "\(type(of: a))", Int.self == type(of: a), "\(o)", "\(K.d) \(x) \(f)")
let r = Result { () throws -> Int in throw Er.bad(1) }; print(r, r.map { $0 + 1 }, (try? r.get()) as Any); assert(n > 0); precondition(n > 0, "m"); withExtendedLifetime(o) { print("e") }; print(Int.random(in: 1...1), [1].randomElement()!, [1].shuffled())
}
arrays(); dicts(); strings(); numbers(3, 2.5, 7)
