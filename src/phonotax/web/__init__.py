"""The local page: a form in, one library call, its document out.

`tasks` labels each verb's settings, which `forms` and `fields` make into a form. A filled form is
a `calls.Call`, which `jobs` runs in another process, or `prompt` at once, and `outcomes` turns into
HTML and downloads. `workspace` has the uploads and the `runs`, which `packing` writes into the
folder of a `project`. `app` has the routes, `pages` the templates' values, `guard` the refusals,
and `server` the socket.
"""
