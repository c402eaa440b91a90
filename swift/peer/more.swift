// More everyday operations, in the form of everyday.swift. Arguments select rows by name;
// with none, every row runs.

let n = 1_000_000

final class Item {
  let value: Int
  init(_ value: Int) { self.value = value }
}

/// One count in a dictionary of 1,000 words is raised in place.
func wordCount() -> Int {
  let words = (0..<1000).map { "word\($0)" }
  var counts: [String: Int] = [:]
  for i in 0..<n { counts[words[i * 7 % 1000], default: 0] += i & 3 }
  return counts["word7"]! + counts.count
}

@inline(never) func unwrap(_ value: Any) -> Int { (value as? Item)?.value ?? (value as? Int) ?? 0 }

/// An object or an integer is stored in an Any, and an older one is cast back.
func anyCast() -> Int {
  let item = Item(3)
  var ring = [Any](repeating: 0, count: 16)
  var sum = 0
  for i in 0..<n {
    sum += unwrap(ring[i & 15])
    ring[i & 15] = i % 3 == 0 ? i & 127 : item
  }
  return sum
}

final class Report { lazy var summary = Item(5) }
@inline(never) func read(_ report: Report) -> Int { report.summary.value }

/// A lazy property that holds an object is read.
func lazyGet() -> Int {
  let report = Report()
  var sum = 0
  for _ in 0..<n { sum += read(report) }
  return sum
}

/// One reference is pushed on a stack of up to 100, and later popped.
func stackPushPop() -> Int {
  let items = (0..<100).map(Item.init)
  var stack: [Item] = []
  var sum = 0
  for _ in 0..<n / 100 {
    for item in items { stack.append(item) }
    while !stack.isEmpty { sum += stack.removeLast().value }
  }
  return sum
}

final class Link {
  let value: Int
  var next: Link?
  init(_ value: Int, _ next: Link?) { self.value = value; self.next = next }
}

/// One node of a list of 1,000 is made, and dies with the list.
func listLife() -> Int {
  var sum = 0
  for _ in 0..<n / 1000 {
    var head: Link? = nil
    for i in 0..<1000 { head = Link(i, head) }
    sum += head!.next!.value
  }
  return sum
}

let wanted = CommandLine.arguments.dropFirst()
for (name, program) in [
  ("WordCount", wordCount), ("AnyCast", anyCast), ("LazyGet", lazyGet),
  ("StackPushPop", stackPushPop), ("ListLife", listLife),
] where wanted.isEmpty || wanted.contains(name) {
  var checksum = 0
  let times = (0..<5).map { _ in ContinuousClock().measure { checksum = program() } }.sorted()
  let (seconds, attoseconds) = times[2].components
  let ns = (Double(seconds) * 1e9 + Double(attoseconds) / 1e9) / Double(n)
  print("Benchmark\(name) \(n) \((ns * 1000).rounded() / 1000) ns/op \(checksum) checksum")
}
