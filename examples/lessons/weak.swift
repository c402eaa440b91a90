// Optional chaining holds a weak capture for one call. "if let" holds it for a block.
final class Teacher {
    func speak() { print("speak") }
    deinit { print("teacher leaves") }
}
func lesson() -> () -> Void {
    let teacher = Teacher()
    let talk = { [weak teacher] in
        teacher?.speak()
        teacher?.speak()
        if let teacher {
            teacher.speak()
            teacher.speak()
        }
    }
    talk()
    return talk
}
lesson()()
