final class Cup {
    let n: Int
    init(_ n: Int) { self.n = n }
    deinit { print("cup", n) }
}
func cups() {
    var all = [Cup(0), Cup(1), Cup(2)]
    var part = all[1..<2]
    part[1] = Cup(3)
    all = []
    print("left", part[1].n)
}
cups()
var numbers = [5, 3, 1, 4, 8]
var slice = numbers[1...3]
slice[2] += 8
slice.append(2)
print(slice, numbers)
print(slice.removeFirst(), slice.popLast() as Any, slice.startIndex, slice.endIndex)
slice.insert(7, at: 2)
slice.removeAll { $0 == 9 }
print(slice, slice.startIndex)
numbers[1..<4].reverse()
numbers[..<2].append(0)
print(numbers)
var rest = "a naïve café"[...]
rest.removeFirst(2)
rest.removeLast()
rest.append("!")
rest += "?"
print(rest.popFirst() as Any, rest)
