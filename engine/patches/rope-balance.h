static bool is_balanced(JSValueConst text);
