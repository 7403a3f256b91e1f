static JSValueConst flat_form(JSValueConst text);
