; For Inno Setup 6. packaging/installers.py passes in Version.

[Setup]
AppId=app.tablekeep.Tablekeep
AppName=Tablekeep
AppVersion={#Version}
AppPublisher=The Tablekeep authors
DefaultDirName={autopf}\Tablekeep
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
LicenseFile=..\..\LICENSE
OutputDir=..\..\dist
OutputBaseFilename=tablekeep-{#Version}-setup
UninstallDisplayIcon={app}\tablekeep.exe
WizardStyle=modern

[InstallDelete]
; An upgrade must not load a library that only the earlier version had.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "..\..\dist\tablekeep\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\Tablekeep"; Filename: "{app}\tablekeep.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.tablekeep"; ValueType: string; ValueData: "Tablekeep.Document"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\Tablekeep.Document"; ValueType: string; ValueData: "Tablekeep document"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Tablekeep.Document\DefaultIcon"; ValueType: string; ValueData: "{app}\tablekeep.exe,0"
Root: HKA; Subkey: "Software\Classes\Tablekeep.Document\shell\open\command"; ValueType: string; ValueData: """{app}\tablekeep.exe"" ""%1"""

[Run]
Filename: "{app}\tablekeep.exe"; Description: "Start Tablekeep"; Flags: nowait postinstall skipifsilent
