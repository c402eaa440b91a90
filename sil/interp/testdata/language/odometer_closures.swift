func counter(by n: Int) -> () -> Int { var total = 0; func step() -> Int { total += n; return total }; return step }
let ten = counter(by: 10), also = ten; print(ten(), also(), counter(by: 7)())
func compose<A, B, C>(_ f: @escaping (A) -> B, _ g: @escaping (B) -> C) -> (A) -> C { { g(f($0)) } }
print(compose({ (x: Int) in x * 2 }, String.init)(21))
var jobs: [() -> String] = []
func later(_ job: @autoclosure @escaping () -> String) { jobs.append(job) }
var names = ["Eva", "Bo", "Cy"]; later(names.remove(at: 0)); later(names.removeLast())
print(names.count, jobs.map { $0() }, names)
func total(_ xs: Double..., scale: Double = 1) -> Double { xs.reduce(0, +) * scale }
func minMax(_ a: [Int]) -> (min: Int, max: Int)? { a.isEmpty ? nil : (a.min()!, a.max()!) }
print(total(1, 2, scale: 3), total(), minMax([8, -6, 2])!, ["b", "a"].sorted(by: >), type(of: ten))
let ops: [String: (Int, Int) -> Int] = ["+": (+), "*": (*)]; print(ops["*"]!(6, 7))
