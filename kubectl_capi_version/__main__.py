from kubectl_capi_version.cli.main import main

main()
