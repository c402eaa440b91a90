print("\u{107}".contains("c\u{301}"))
