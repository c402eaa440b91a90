// A static gets its value on first use, and each use asks swift_once first.
func countChairs() -> Int {
    print("counting")
    return 30
}
enum School {
    static var chairs = countChairs() {
        didSet { print("was", oldValue) }
    }
}
print("start")
School.chairs = 31
print(School.chairs)
