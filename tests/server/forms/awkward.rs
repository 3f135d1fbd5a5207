//! Each field of each form, with awkward values.

use super::*;

const AWKWARD: [&str; 9] =
    ["", "\0", "1", "-2147483648", "9999-12", "9999-12-31", "0000-01", "'%\\", "x [99999999999999999999]"];

#[test]
fn no_field_of_any_form_gives_a_500() {
    for (route, forms) in every_form() {
        let (_club, devices) = eventful_club();
        let mut is_ever_taken = false;
        for Shown { form, .. } in &forms {
            let mut fields = filled_in(form);
            // Or the first sending would make all the others stale.
            fields.retain(|(name, _)| *name != "about");
            for name in form.names.iter().filter(|name| *name != "key") {
                for value in AWKWARD {
                    let reply = devices.at(&route).submit(&form.action, &[&fields[..], &[(name, value)]].concat());
                    assert!(reply.status < 500, "{} {name}={value}", form.action);
                    is_ever_taken |= reply.status < 400;
                }
            }
            is_ever_taken |= devices.at(&route).submit(&form.action, &fields).status < 400;
        }
        // Files and codes have tests of their own.
        assert!(is_ever_taken || ["/imports", "/join"].contains(&route.as_str()), "{route} never got past its checks");
    }
}
