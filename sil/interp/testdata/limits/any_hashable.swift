print(AnyHashable(1))
